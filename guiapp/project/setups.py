"""What a project remembers about how its runs are made. Nothing here is ever run by opening the project."""

from pydantic import Field

from engine.inputs.declared import Declared
from engine.inputs.design import Method
from engine.planning.goal import Goal
from engine.planning.memory import Proposal
from engine.record import Record
from engine.runs.table import Table
from engine.simulators.external.command import Command
from engine.simulators.external.execution import Execution
from engine.simulators.ground_motion.settings import GroundMotion


class Design(Record):
    method: Method = Field(
        "lhs",
        title="Method",
        description="A Latin hypercube spreads each input evenly, and tells most for its runs. Saltelli and Morris "
        "designs add their classical estimates.",
    )
    runs: int = Field(
        200,
        ge=1,
        le=1_000_000,
        title="Design points",
        description="Distinct settings of the inputs. Saltelli, Morris and factorial designs may use fewer.",
    )
    replicates: int = Field(1, ge=1, le=10_000, title="Replicates", description="Runs at each point.")
    seed: int = Field(0, ge=0, title="Seed", description="The same seed gives the same design.")


class OwnSimulator(Record):
    inputs: Declared = Field(default_factory=Declared)
    design: Design = Field(default_factory=Design)
    goal: Goal = Field(default_factory=Goal)
    command: Command | None = None
    execution: Execution = Field(default_factory=Execution)

    @property
    def program(self) -> Command | None:
        """The command, once it names a program. Until then it only holds the decks."""
        return self.command if self.command and self.command.arguments[0] else None


class Setups(Record):
    ground_motion: GroundMotion | None = None  # what made the project's runs, if that simulator did
    own: OwnSimulator = Field(default_factory=OwnSimulator)
    proposals: tuple[Proposal, ...] = ()  # the batches that were handed out

    def remembering(self, batch: Table) -> Setups:
        proposal = Proposal.of(batch)
        return self if proposal in self.proposals else self.changed({"proposals": (*self.proposals, proposal)})
