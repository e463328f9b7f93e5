"""A network camera on loopback, for measuring and testing `referee watch`."""

import http.server
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import cv2
import numpy as np


@contextmanager
def mjpeg_camera(pictures: Callable[[], Iterable[bytes]]) -> Iterator[str]:
    """Serves the JPEGs of `pictures()` to each client, and gives the address. Beside it, `/locked` wants a password."""

    class Camera(http.server.BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if self.path != "/video":
                return self.send_error(401 if self.path == "/locked" else 404)
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            for picture in pictures():
                heading = b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(picture)
                try:
                    self.wfile.write(heading + picture + b"\r\n")
                except OSError:
                    return None
            return None

        def log_message(self, *_: object) -> None:
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Camera) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/video"
        finally:
            server.shutdown()


def jpeg(bgr: np.ndarray) -> bytes:
    return cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()
