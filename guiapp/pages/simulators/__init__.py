"""The dialogs that make runs. Importing this list loads none of them."""

from guiapp.pages import Tool

TOOLS = (
    Tool(
        "Ground Motion",
        "Shake a structure with near-fault motions, or find the pulse in a record.",
        "guiapp.pages.simulators.ground_motion:GroundMotionDialog",
    ),
    Tool(
        "Your Simulator",
        "Make a design for your own program, and export it or run it from here.",
        "guiapp.pages.simulators.own:OwnSimulatorDialog",
    ),
    Tool(
        "Where to Run Next",
        "See what more runs would gain, and get a batch where the model is least sure.",
        "guiapp.pages.simulators.next_runs:NextRunsDialog",
    ),
)
