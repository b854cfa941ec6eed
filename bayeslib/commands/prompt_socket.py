"""A connection between the kernel and the browser that sends each message at once."""

from typing import Any

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection


class PromptConnection(ZMQChannelsWebsocketConnection):
    """By default TCP holds a small message until the last is acknowledged, which adds 40 ms to a frame."""

    def connect(self) -> Any:
        self.websocket_handler.set_nodelay(True)
        return super().connect()
