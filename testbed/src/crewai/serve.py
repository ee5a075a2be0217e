import os
import socket

import uvicorn
from a2a.server.agent_execution import AgentExecutor
from a2a.server.apps import A2AStarletteApplication
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.utils import new_agent_text_message
from a2a.utils.errors import ServerError
from crewai import Agent
from crewai.a2a import A2AServerConfig
from crewai.a2a.utils.task import cancel, execute


def build_agent():
    return Agent(
        role="Stock clerk",
        goal="Answer questions about stock",
        backstory="You know the warehouse.",
        llm=os.environ["MODEL"],
        a2a=A2AServerConfig(),
    )


class Executor(AgentExecutor):
    async def execute(self, context, event_queue):
        task = TaskUpdater(event_queue, context.task_id, context.context_id)
        # CrewAI reports only the result. The gateway needs the task's id before that, to cancel or resume it.
        await task.start_work()
        try:
            # An agent keeps its messages between runs, so each task gets its own.
            await execute(build_agent(), context, event_queue)
        except ServerError as error:
            await task.failed(new_agent_text_message(error.error.message))

    async def cancel(self, context, event_queue):
        await cancel(context, event_queue)


listener = socket.create_server(("127.0.0.1", int(os.environ.get("PORT", "9999"))))
url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
handler = DefaultRequestHandler(Executor(), InMemoryTaskStore())
app = A2AStarletteApplication(build_agent().to_agent_card(url), handler).build()
print(f"Serving {url}", flush=True)
uvicorn.Server(uvicorn.Config(app)).run([listener])
