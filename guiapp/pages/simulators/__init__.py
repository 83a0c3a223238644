"""The dialogs that make runs. Importing this list loads none of them."""

from guiapp.pages import Tool

OWN_SIMULATOR = Tool(
    "Your Simulator",
    "Mark the inputs in your program's deck and the results in its output, and run it from here.",
    "guiapp.pages.simulators.own:OwnSimulatorDialog",
)
TOOLS = (
    Tool(
        "Ground Motion",
        "Shake a structure with near-fault motions, or find the pulse in a record.",
        "guiapp.pages.simulators.ground_motion:GroundMotionDialog",
    ),
    OWN_SIMULATOR,
    Tool(
        "Where to Run Next",
        "See what more runs would gain, and get a batch where the model is least sure.",
        "guiapp.pages.simulators.next_runs:NextRunsDialog",
    ),
)
