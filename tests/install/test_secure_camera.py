from contextlib import closing

from aiohttp import web

from referee.video.stream import Stream
from referee.web.certificate import tls_for
from referee.web.server import LOOPBACK, Server
from tests.replay.films import film, number_in


def test_a_camera_that_signs_its_own_certificate_plays(tmp_path):
    video = film(tmp_path / "camera.ts", frames=30).read_bytes()

    async def send(request):
        return web.Response(body=video, content_type="video/mp2t")

    app = web.Application()
    app.router.add_get("/video", send)
    with Server(app) as server:
        port = server.listen(port=0, tls=tls_for(LOOPBACK))
        with closing(Stream(f"https://{LOOPBACK}:{port}/video").connect()) as shots:
            assert [number_in(next(shots)[1]) for _ in range(3)] == [0, 1, 2]
