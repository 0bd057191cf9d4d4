"""The editor as an OpenClaw node, and a chat with the agent. It runs in the plugin's helper."""
