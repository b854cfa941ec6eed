"""A connection between the kernel and the browser that keeps a dragged slider's picture close behind it."""

import asyncio
from typing import Any

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection

BRIEF = 0.25  # Seconds. A widget that answers sooner than this is not shown as keeping the kernel busy.


class PromptConnection(ZMQChannelsWebsocketConnection):
    _busy_notice: asyncio.TimerHandle | None = None

    def connect(self) -> Any:
        # By default TCP holds a small message until the last is acknowledged, which adds 40 ms to a frame.
        self.websocket_handler.set_nodelay(True)
        return super().connect()

    def disconnect(self) -> Any:
        self._drop_busy_notice()
        return super().disconnect()

    def handle_outgoing_message(self, stream: str, outgoing_msg: list[Any]) -> None:
        """Hold back a widget's "busy", on which JupyterLab repaints its bars and fetches a new tab icon."""
        _signature, header, parent, _metadata, content = self.session.feed_identities(outgoing_msg)[1][:5]
        read, send = self.session.unpack, super().handle_outgoing_message
        if read(header)["msg_type"] == "status":
            self._drop_busy_notice()
            if read(parent).get("msg_type") == "comm_msg" and read(content)["execution_state"] == "busy":
                self._busy_notice = asyncio.get_running_loop().call_later(BRIEF, send, stream, outgoing_msg)
                return
        send(stream, outgoing_msg)

    def _drop_busy_notice(self) -> None:
        if self._busy_notice:
            self._busy_notice.cancel()
