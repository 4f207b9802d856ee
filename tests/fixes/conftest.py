from project.workspace import workspace  # noqa: F401
