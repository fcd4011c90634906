"""The coordinator on the network: one port for HTTP and the volunteers' websocket."""
