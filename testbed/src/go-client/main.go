// Drives an agent with the official Go SDK, and prints what the client saw as JSON.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2aclient"
	"github.com/a2aproject/a2a-go/v2/a2aclient/agentcard"
	a2agrpc "github.com/a2aproject/a2a-go/v2/a2agrpc/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
)

type seen struct {
	ID     a2a.TaskID    `json:"id"`
	State  a2a.TaskState `json:"state"`
	Answer string        `json:"answer"`
	Prompt string        `json:"prompt"`
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func textOf(parts a2a.ContentParts) (text string) {
	for _, part := range parts {
		text += part.Text()
	}
	return text
}

func (s *seen) setStatus(status a2a.TaskStatus) {
	s.State, s.Prompt = status.State, ""
	if status.Message != nil {
		s.Prompt = textOf(status.Message.Parts)
	}
}

func (s *seen) add(event any) {
	switch event := event.(type) {
	case *a2a.Task:
		s.ID, s.Answer = event.ID, ""
		s.setStatus(event.Status)
		for _, artifact := range event.Artifacts {
			s.Answer += textOf(artifact.Parts)
		}
	case *a2a.TaskStatusUpdateEvent:
		s.setStatus(event.Status)
	case *a2a.TaskArtifactUpdateEvent:
		if !event.Append {
			s.Answer = ""
		}
		s.Answer += textOf(event.Artifact.Parts)
	}
}

func main() {
	url, token, binding, mode, prompt := os.Args[1], os.Args[2], os.Args[3], os.Args[4], os.Args[5]
	ctx := a2aclient.AttachSessionID(context.Background(), "test")
	card := must(agentcard.DefaultResolver.Resolve(ctx, url))
	credentials := a2aclient.NewInMemoryCredentialsStore()
	credentials.Set("test", "bearer", a2aclient.AuthCredential(token))
	// With only one transport, the client cannot fall back on another.
	transports := map[string]a2aclient.FactoryOption{
		"JSONRPC":   a2aclient.WithJSONRPCTransport(nil),
		"HTTP+JSON": a2aclient.WithRESTTransport(nil),
		"GRPC":      a2agrpc.WithGRPCTransport(grpc.WithTransportCredentials(insecure.NewCredentials())),
	}
	signIn := a2aclient.WithCallInterceptors(&a2aclient.AuthInterceptor{Service: credentials})
	client := must(a2aclient.NewFromCard(ctx, card, a2aclient.WithDefaultsDisabled(), transports[binding], signIn))

	send := func(text string, taskID a2a.TaskID) (result seen) {
		request := &a2a.SendMessageRequest{Message: a2a.NewMessage(a2a.MessageRoleUser, a2a.NewTextPart(text))}
		request.Message.TaskID = taskID
		if mode != "streaming" {
			result.add(must(client.SendMessage(ctx, request)))
			return result
		}
		for event, err := range client.SendStreamingMessage(ctx, request) {
			result.add(must(event, err))
		}
		return result
	}

	paused := send(prompt, "")
	approved := send("approve", paused.ID)
	page := must(client.ListTasks(ctx, &a2a.ListTasksRequest{}))
	report := map[string]any{"paused": paused, "approved": approved, "latest": page.Tasks[0].ID, "pageSize": page.PageSize}
	must(os.Stdout.Write(must(json.Marshal(report))))
}
