"""Drives an agent with whichever a2a-sdk is installed, and prints what the client saw as JSON."""

import asyncio
import json
import sys
import uuid
from importlib.metadata import version

import httpx
from a2a import types
from a2a.client import A2ACardResolver, ClientConfig, ClientFactory

url, token, binding, prompts = sys.argv[1], sys.argv[2], sys.argv[3], json.loads(sys.argv[4])


class Legacy:
    """a2a-sdk 0.3, which folds the events into a task itself."""

    def __init__(self, card, http):
        config = ClientConfig(httpx_client=http, supported_transports=[binding])
        self.client = ClientFactory(config).create(card)

    async def send(self, text, task_id=None):
        parts = [types.Part(root=types.TextPart(text=text))]
        message = types.Message(message_id=str(uuid.uuid4()), role="user", parts=parts, task_id=task_id)
        async for task, _ in self.client.send_message(message):
            answer = "".join(part.root.text for artifact in task.artifacts or [] for part in artifact.parts)
            yield {"id": task.id, "state": task.status.state.name, "answer": answer}

    async def cancel(self, task_id):
        return (await self.client.cancel_task(types.TaskIdParams(id=task_id))).status.state.name


class Current:
    """a2a-sdk 1.x, which gives the events as they come."""

    def __init__(self, card, http):
        import grpc
        from a2a.client import ClientCallContext

        config = ClientConfig(
            httpx_client=http,
            supported_protocol_bindings=[binding],
            grpc_channel_factory=lambda address: grpc.aio.insecure_channel(address, [("grpc.enable_http_proxy", 0)]),
        )
        self.client = ClientFactory(config).create(card)
        self.context = ClientCallContext(service_parameters={"Authorization": f"Bearer {token}"})

    @staticmethod
    def state(status):
        return types.TaskState.Name(status.state).removeprefix("TASK_STATE_").lower()

    async def send(self, text, task_id=None):
        message = types.Message(message_id=str(uuid.uuid4()), role="ROLE_USER", parts=[{"text": text}], task_id=task_id)
        async for event in self.client.send_message(types.SendMessageRequest(message=message), context=self.context):
            if event.HasField("task"):
                answer = "".join(part.text for artifact in event.task.artifacts for part in artifact.parts)
                seen = {"id": event.task.id, "state": self.state(event.task.status), "answer": answer}
            elif event.HasField("status_update"):
                seen["state"] = self.state(event.status_update.status)
            else:
                update = event.artifact_update
                seen["answer"] = (seen["answer"] if update.append else "") + update.artifact.parts[0].text
            yield dict(seen)

    async def cancel(self, task_id):
        task = await self.client.cancel_task(types.CancelTaskRequest(id=task_id), context=self.context)
        return self.state(task.status)


async def last(events):
    return [event async for event in events][-1]


async def main():
    async with httpx.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=60, trust_env=False) as http:
        card = await A2ACardResolver(http, url).get_agent_card()
        client = (Legacy if version("a2a-sdk").startswith("0.") else Current)(card, http)
        report = {"name": card.name, "streamed": [event async for event in client.send(prompts["stream"])]}
        report["paused"] = await last(client.send(prompts["approval"]))
        report["approved"] = await last(client.send("approve", report["paused"]["id"]))
        async for event in client.send(prompts["endless"]):
            if event["answer"] and "canceled" not in report:
                report["canceled"] = await client.cancel(event["id"])
            report["endless"] = event
        try:
            await last(client.send("more", report["approved"]["id"]))
        except Exception as error:
            report["refusal"] = str(error)
        print(json.dumps(report))


asyncio.run(main())
