"""Windows and macOS, each on a stand-in that behaves as its documents and bug reports say."""

import asyncio
import ctypes
import errno
import importlib
import os
import socket
import sys
import threading
from types import SimpleNamespace

import cv2
import cv2_enumerate_cameras
import ifaddr
import numpy as np
import pytest
from aiohttp import web

from referee import native, video
from referee.errors import RefereeError
from referee.video import camera, hotplug, picture
from referee.web import server
from referee.web.network import own_address


def on(platform, module, monkeypatch):
    monkeypatch.setattr(module, "sys", SimpleNamespace(platform=platform))


@pytest.fixture
def german_windows(monkeypatch):
    said = {4551: "Eine Anwendungssteuerungsrichtlinie hat diese Datei blockiert."}
    monkeypatch.setattr(ctypes, "FormatError", said.get, raising=False)
    return said


@pytest.mark.parametrize("module", ["onnxruntime_pybind11_state", "cv2"])
def test_a_library_that_windows_blocks_is_not_called_missing(german_windows, module):
    with pytest.raises(RefereeError, match="Smart App Control"), native.missing_dlls_explained():
        raise ImportError(f"DLL load failed while importing {module}: {german_windows[4551]}")


@pytest.mark.parametrize(
    ("module", "cure"), [("onnxruntime_pybind11_state", r"Visual C\+\+"), ("cv2", "Media Feature")]
)
def test_a_missing_part_of_windows_is_named(german_windows, module, cure):
    with pytest.raises(RefereeError, match=cure), native.missing_dlls_explained():
        raise ImportError(f"DLL load failed while importing {module}: The specified module could not be found.")


def test_another_failed_import_is_not_blamed_on_windows():
    with pytest.raises(ImportError), native.missing_dlls_explained():
        raise ModuleNotFoundError("No module named 'av'")


def test_the_pages_are_not_served_on_the_systems_usual_loop(monkeypatch):
    monkeypatch.setattr(asyncio, "new_event_loop", lambda: pytest.fail("On Windows this is a proactor."))
    with server.Server(web.Application()) as pages:
        socket.create_connection((server.LOOPBACK, pages.listen(port=0))).close()


@pytest.mark.parametrize("number", [errno.EACCES, 10013])
def test_reserved_ports_are_passed_over(monkeypatch, number):
    reserved, listen = range(server.USUAL_PORT, server.USUAL_PORT + 100), server.Server._listen

    async def refusing(self, host, port, tls):
        if port in reserved:
            raise OSError(number, "an attempt was made to access a socket in a way forbidden by its access permissions")
        return await listen(self, host, port, tls)

    monkeypatch.setattr(server.Server, "_listen", refusing)
    with server.Server(web.Application()) as pages:
        socket.create_connection((server.LOOPBACK, pages.listen())).close()
        with pytest.raises(RefereeError, match="Port 8460 is reserved"):
            pages.listen(port=server.USUAL_PORT)


def test_one_port_can_be_closed_and_opened_again():
    with server.Server(web.Application()) as pages:
        kept, closed = pages.listen(port=0), pages.listen(port=0)
        with pytest.raises(RefereeError, match="in use"):
            pages.listen(port=closed)
        pages.stop_listening(server.LOOPBACK, closed)
        socket.create_connection((server.LOOPBACK, kept)).close()
        assert pages.listen(port=closed) == closed


def adapters(monkeypatch, addresses):
    found = [ifaddr.Adapter("{guid}", name, [ifaddr.IP(ip, 24, name)]) for name, ip in addresses.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)


@pytest.mark.parametrize(
    "virtual",
    [
        "VirtualBox Host-Only Ethernet Adapter",
        "Hyper-V Virtual Ethernet Adapter",
        "VMware Virtual Ethernet Adapter for VMnet8",
        "TAP-Windows Adapter V9",
        "bridge100",
        "virbr0",
    ],
)
def test_a_virtual_adapter_is_not_offered_to_the_phone(monkeypatch, virtual):
    adapters(monkeypatch, {virtual: "192.168.56.1", "Intel(R) Wi-Fi 6 AX201": "10.0.0.7", "en0": ("fe80::1", 0, 4)})
    assert own_address() == "10.0.0.7"


def test_no_network_is_said(monkeypatch):
    adapters(monkeypatch, {"lo": "127.0.0.1", "Realtek PCIe GbE Family Controller": "169.254.3.4"})
    with pytest.raises(RefereeError, match="not on a network"):
        own_address()


def test_a_directshow_camera_is_listed_once_and_opened_by_directshow(monkeypatch):
    names = {cv2.CAP_MSMF: ["Integrated Camera"], cv2.CAP_DSHOW: ["Integrated Camera", "OBS Virtual Camera"]}
    opened = []

    def enumerate_cameras(backend):
        return [SimpleNamespace(index=index, name=name, path=None) for index, name in enumerate(names[backend])]

    def capture(index):
        opened.append(index)
        return SimpleNamespace(isOpened=lambda: True, set=lambda *_: True, read=lambda: (True, np.zeros((2, 2, 3))))

    on("win32", camera, monkeypatch)
    monkeypatch.setattr(cv2_enumerate_cameras, "enumerate_cameras", enumerate_cameras)
    monkeypatch.setattr(cv2, "VideoCapture", capture)
    assert [(one.number, one.name) for one in camera.cameras()] == [(0, "Integrated Camera"), (1, "OBS Virtual Camera")]
    for wanted in ("0", "obs"):
        camera.Camera(camera.choose(wanted).name).connect()
    assert opened == [cv2.CAP_MSMF, cv2.CAP_DSHOW + 1]


@pytest.fixture
def mac(monkeypatch):
    """Its list of cameras catches up with what is `plugged` only when the main thread's run loop turns."""
    state = SimpleNamespace(plugged=[], listed=[])

    def turn(until):
        if threading.current_thread() is threading.main_thread():
            state.listed = [SimpleNamespace(index=0, name=name, path="") for name in state.plugged]

    foundation = SimpleNamespace(
        NSRunLoop=SimpleNamespace(currentRunLoop=lambda: SimpleNamespace(runUntilDate_=turn)),
        NSDate=SimpleNamespace(dateWithTimeIntervalSinceNow_=float),
    )
    on("darwin", hotplug, monkeypatch)
    monkeypatch.setitem(sys.modules, "Foundation", foundation)
    monkeypatch.setattr(cv2_enumerate_cameras, "enumerate_cameras", lambda backend: state.listed)
    return state


def test_a_mac_sees_a_camera_that_was_plugged_in_later(mac):
    assert camera.cameras() == []
    mac.plugged.append("USB Camera")
    assert camera.choose(None).name == "USB Camera"


def test_a_mac_starts_with_its_owners_iphone_only_if_that_was_chosen(mac, monkeypatch):
    def device(unique_id):
        return SimpleNamespace(isContinuityCamera=lambda: unique_id == "1A")

    devices = SimpleNamespace(deviceWithUniqueID_=device)
    monkeypatch.setitem(sys.modules, "AVFoundation", SimpleNamespace(AVCaptureDevice=devices))
    on("darwin", camera, monkeypatch)
    listed = [SimpleNamespace(index=0, name="Ann", path="1A"), SimpleNamespace(index=1, name="FaceTime", path="FD")]
    monkeypatch.setattr(cv2_enumerate_cameras, "enumerate_cameras", lambda backend: listed)
    assert (camera.choose(None).name, camera.choose(None, remembered="Ann").name) == ("FaceTime", "Ann")
    assert [one.is_phone for one in camera.cameras()] == [True, False]


def test_opencv_is_told_its_threads_where_it_does_not_read_them_itself(monkeypatch):
    told = []
    monkeypatch.setattr(os, "environ", {})
    monkeypatch.setattr(cv2, "setNumThreads", told.append)
    importlib.reload(video)
    native.use_one_thread()
    importlib.reload(video)
    assert told == [1]


@pytest.mark.parametrize("degrees", [0, 90, -90, 180])
def test_a_video_stands_upright_though_pyav_cannot_list_its_side_data(degrees):
    class Spatial(SimpleNamespace):
        @property
        def side_data(self):
            raise ValueError("30 is not a valid Type")

    spatial = Spatial(width=160, height=96, rotation=degrees)
    expected = np.rot90(bgr := np.arange(18, dtype=np.uint8).reshape(2, 3, 3), degrees // 90)
    assert np.array_equal(picture.Developer(spatial, None)._upright(bgr), expected)


def test_only_the_warning_about_duplicate_classes_is_hushed(capfd):
    with native.duplicate_classes_hushed():
        for name in (b"AVFFrameReceiver", b"AVFAudioReceiver"):
            os.write(2, b"objc[31]: Class %s is implemented in both /a.dylib (0x1) and /b.dylib (0x2).\n" % name)
        os.write(2, b"A real problem\n")
    os.write(2, b"Later\n")
    assert capfd.readouterr().err == "A real problem\nLater\n"
