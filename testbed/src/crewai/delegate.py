import os
import sys
from pathlib import Path

from crewai import Agent, Crew, Task
from crewai.a2a import A2AClientConfig
from crewai.a2a.auth import BearerTokenAuth
from crewai.a2a.updates import PollingConfig

remote = A2AClientConfig(
    endpoint=os.environ["CARD_URL"],
    auth=BearerTokenAuth(token=os.environ["TOKEN"]),
    # Otherwise the model is shown only the task's history, not the artifact that holds the answer.
    trust_remote_completion_status=True,
    # CrewAI's streaming mode puts a space between any two tokens.
    updates=PollingConfig(),
)
buyer = Agent(
    role="Buyer",
    goal="Get answers from the remote agent",
    backstory="You delegate every question.",
    llm=os.environ["MODEL"],
    a2a=remote,
)
task = Task(description="Ask the remote agent.", expected_output="Its answer", agent=buyer)
Path(sys.argv[1]).write_text(Crew(agents=[buyer], tasks=[task]).kickoff().raw)
