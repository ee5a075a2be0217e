"""Holds conversations with a remote agent through whichever ADK is installed, and prints its sessions as JSON."""

import asyncio
import json
import logging
import sys

import httpx
from a2a.client import ClientConfig, ClientFactory
from google.adk.agents import LlmAgent
from google.adk.agents.remote_a2a_agent import RemoteA2aAgent
from google.adk.models.base_llm import BaseLlm
from google.adk.models.llm_response import LlmResponse
from google.adk.runners import InMemoryRunner
from google.adk.tools.agent_tool import AgentTool
from google.genai import types


class Delegating(BaseLlm):
    """Passes each thing that the person says to the remote agent, and says nothing of a tool's result."""

    async def generate_content_async(self, llm_request, stream=False):
        last = llm_request.contents[-1].parts[-1]
        if last.function_response:
            part = types.Part(text="")
        elif self.model == "tool":
            part = types.Part.from_function_call(name="remote", args={"request": last.text})
        else:
            part = types.Part.from_function_call(name="transfer_to_agent", args={"agent_name": "remote"})
        yield LlmResponse(content=types.Content(role="model", parts=[part]))


async def as_text(context, response, event):
    event.long_running_tool_ids = None
    return event


def build(conversation, http):
    options = {"httpx_client": http}
    if "streaming" in conversation:
        config = ClientConfig(httpx_client=http, streaming=conversation["streaming"])
        options = {"a2a_client_factory": ClientFactory(config), **options}
    if conversation.get("passesPausesOn"):
        from google.adk.a2a.agent import A2aRemoteAgentConfig, RequestInterceptor

        options["config"] = A2aRemoteAgentConfig(request_interceptors=[RequestInterceptor(after_request=as_text)])
    remote = RemoteA2aAgent(name="remote", description="Does it all.", agent_card=conversation["cardUrl"], **options)
    shape = conversation["shape"]
    if shape == "alone":
        return remote
    members = {"tools": [AgentTool(remote)]} if shape == "tool" else {"sub_agents": [remote]}
    return LlmAgent(name="root", model=Delegating(model=shape), **members)


def shown(event):
    """What a person, or the model that called the tool, is given of a stored event."""
    if event.error_message:
        yield event.error_message
    for part in (event.content and event.content.parts) or []:
        if part.text and not part.thought:
            yield part.text
        elif part.function_call and event.author == "remote":
            yield from map(str, part.function_call.args.values())
        elif part.function_response and part.function_response.name == "remote":
            yield from map(str, part.function_response.response.values())


def reply_to_call(events, text):
    call = [call for event in events if event.author == "remote" for call in event.get_function_calls()][-1]
    return types.Part(function_response=types.FunctionResponse(id=call.id, name=call.name, response={"result": text}))


async def converse(conversation, http):
    runner = InMemoryRunner(build(conversation, http), app_name="test")
    session = await runner.session_service.create_session(app_name="test", user_id="person")
    turns = []
    for said in conversation["says"]:
        part = types.Part(text=said) if isinstance(said, str) else reply_to_call(session.events, said["toCall"])
        message = types.Content(role="user", parts=[part])
        async for _ in runner.run_async(user_id="person", session_id=session.id, new_message=message):
            pass
        known = len(session.events)
        session = await runner.session_service.get_session(app_name="test", user_id="person", session_id=session.id)
        turns.append([text for event in session.events[known:] if event.author != "user" for text in shown(event)])
    return turns


async def main():
    headers = {"Authorization": f"Bearer {sys.argv[1]}"}
    async with httpx.AsyncClient(headers=headers, timeout=60, trust_env=False) as http:
        for line in sys.stdin:
            print(json.dumps(await converse(json.loads(line), http)), flush=True)


logging.disable(logging.WARNING)
asyncio.run(main())
