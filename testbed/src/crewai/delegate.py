import os
import sys
from pathlib import Path

from crewai import Agent, Crew, Task
from crewai.a2a import A2AClientConfig
from crewai.a2a.auth import BearerTokenAuth

remote = A2AClientConfig(endpoint=os.environ["CARD_URL"], auth=BearerTokenAuth(token=os.environ["TOKEN"]))
buyer = Agent(
    role="Buyer",
    goal="Get answers from the remote agent",
    backstory="You delegate every question.",
    llm=os.environ["MODEL"],
    a2a=remote,
)
task = Task(description="Ask the remote agent.", expected_output="Its answer", agent=buyer)
Path(sys.argv[1]).write_text(Crew(agents=[buyer], tasks=[task]).kickoff().raw)
