"""Logs in fragments. Each model request and tool run becomes a `Step`, and steps are assembled into conversations."""
