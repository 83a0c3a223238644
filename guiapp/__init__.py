"""The application: projects, reports, the command line and the window."""
