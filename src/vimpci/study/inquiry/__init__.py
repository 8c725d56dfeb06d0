"""Side experiments that can be run apart from the workflow."""
