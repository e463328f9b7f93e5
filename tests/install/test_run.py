"""run.py, in a folder of its own and with stand-ins for venv and pip."""

import importlib.util
import os
import subprocess
import sys
import threading
import tomllib
import venv
from pathlib import Path
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.live.scripted import eventually

ROOT = Path(__file__).parents[2]


@pytest.fixture
def run(tmp_path):
    for name in ("run.py", "pyproject.toml", "constraints.txt"):
        (tmp_path / name).write_bytes((ROOT / name).read_bytes())
    spec = importlib.util.spec_from_file_location("run", tmp_path / "run.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture
def tools(run):
    """pip fails, saying `complaint`, if there is one. `pythons` are the others on this computer that would suit."""
    state = SimpleNamespace(complaint="", pythons=[], makers=[], installs=[], meanwhile=lambda: None)

    def call(command, **options):
        words = [str(word) for word in command]
        failure = ""
        if "venv" in words:
            state.makers.append(" ".join(words[: words.index("-m")]))
            run.PYTHON.parent.mkdir(parents=True, exist_ok=True)
            run.PYTHON.touch()
        elif run.LIST_PACKAGES in words:
            return subprocess.run([sys.executable, *words[1:]], **options)
        elif "install" in words:
            state.installs.append(words)
            state.meanwhile()
            failure = state.complaint
        elif not (Path(words[0]).is_file() or any(version in " ".join(words[:2]) for version in state.pythons)):
            raise FileNotFoundError
        return SimpleNamespace(returncode=int(bool(failure)), stdout=b"", stderr=failure.encode())

    run.subprocess = SimpleNamespace(**vars(subprocess) | {"run": call})
    return state


def pretend(run, python, macos="", kernel="6.1.0", machine="arm64", system="linux"):
    this = {"version_info": tuple(map(int, python.split("."))), "platform": "darwin" if macos else system}
    run.sys = SimpleNamespace(**vars(sys) | this)
    answers = {"mac_ver": (macos,), "release": kernel, "machine": machine, "python_version": python}
    answers["python_implementation"] = "CPython"
    run.platform = SimpleNamespace(**{name: lambda answer=answer: answer for name, answer in answers.items()})


@pytest.mark.parametrize(
    ("computer", "said"),
    [
        (("3.9.6",), "3.11 to 3.14, and this is 3.9.6. Install Python 3.14"),
        (("3.15.0",), "3.11 to 3.14, and this is 3.15.0. Install Python 3.14"),
        (("3.14.1", "15.2", "24.2.0", "x86_64"), "3.11 to 3.13, and this is 3.14.1. Get .* 3.13 .*/python-313"),
        (("3.14.1", "13.7", "22.6.0"), "3.11 to 3.13, and this is 3.14.1. Get .* 3.13 .*/python-313"),
        (("3.15.0", "15.2", "24.2.0"), "Get the installer for Python 3.14 .*/release/python-314"),
        (("3.15.0", "", "11", "AMD64", "win32"), "Get the installer for Python 3.14 .*/release/python-314"),
        (("3.12.1", "12.7", "21.6.0"), "macOS 13 or later"),
    ],
)
def test_an_unsupported_python_is_told_why_and_makes_nothing(run, tools, computer, said):
    pretend(run, *computer)
    with pytest.raises(SystemExit, match=said):
        run.install("")
    assert not run.ENVIRONMENT.exists()


@pytest.mark.parametrize("answer", ["", "n"])
def test_windows_install_manager_is_asked_for_the_right_python_if_the_user_agrees(run, tools, answer):
    pretend(run, "3.15.0", system="win32")
    run.sys.stdin, run.input = SimpleNamespace(isatty=lambda: True), lambda: answer
    run.shutil = SimpleNamespace(which={"pymanager": "pymanager.exe"}.get)
    run.exit_code_of = lambda *command: tools.pythons.append(command[-1])
    if answer == "n":
        with pytest.raises(SystemExit, match="Type `py install 3.14"):
            run.install("")
    else:
        run.install("")
    assert tools.makers == ([] if answer == "n" else ["py -3.14-64"])


def test_a_second_start_waits_for_the_first_to_install(run, tools, capsys):
    second = threading.Thread(target=run.install, args=("",))

    def start_again():
        second.start()
        eventually(lambda: "another window" in capsys.readouterr().err)

    tools.meanwhile = start_again
    run.install("")
    second.join()
    assert (len(tools.makers), len(tools.installs)) == (1, 1)


def test_the_referee_and_its_workers_are_found_with_nothing_installed(run, tmp_path, capfd, monkeypatch):
    """In a folder with an accent, by an environment that knows nothing of it, from somewhere else."""
    run.ROOT = tmp_path / "José"
    (package := run.ROOT / "referee").mkdir(parents=True)
    (package / "__init__.py").touch()
    (package / "worker.py").write_text("print('worked')")
    start_worker = "subprocess.run([sys.executable, '-P', '-m', 'referee.worker'], check=True)"
    (package / "__main__.py").write_text(f"import subprocess, sys; {start_worker}")
    venv.create(run.ENVIRONMENT, symlinks=os.name != "nt")
    run.install = lambda extras: None
    monkeypatch.delenv("PYTHONPATH", raising=False)
    assert run.main([]) == 0 and capfd.readouterr().out.strip() == "worked"


def test_another_python_is_used_if_this_one_will_not_do(run, tools):
    pretend(run, "3.15.0")
    tools.pythons = ["3.12", "3.13"]
    run.install("")
    assert [maker[-4:] for maker in tools.makers] == ["3.13"]


@pytest.mark.parametrize(
    ("complaint", "said"),
    [
        ("Retrying after NewConnectionError(...)\nERROR: No matching distribution found", "could not be reached"),
        ("ERROR: No matching distribution found for onnxruntime", "not available for this Python"),
        ("OSError: [Errno 28] No space left on device", "disk is full"),
        ("Connection broken by SSLError(CERTIFICATE_VERIFY_FAILED)", "certificate was not trusted"),
        ("OSError: [WinError 5] Access is denied", "could not be written"),
        ("OSError: [WinError 4551] Eine Anwendungssteuerungsrichtlinie hat diese Datei blockiert", "Windows blocked"),
        ("Something new", "Something new\n\n.*lines above"),
    ],
)
def test_a_failed_install_names_its_cause_and_does_not_spoil_the_next(run, tools, complaint, said):
    tools.complaint = complaint
    with pytest.raises(SystemExit, match=said):
        run.install("")
    assert not run.ENVIRONMENT.exists()
    tools.complaint = ""
    run.install("")
    assert len(tools.makers) == 2


def test_a_working_environment_outlives_a_failure_to_add_to_it(run, tools):
    run.install("")
    tools.complaint = "ProxyError"
    with pytest.raises(SystemExit):
        run.install("test")
    run.install("")
    assert (len(tools.makers), len(tools.installs)) == (1, 2)


def test_pinned_wheels_are_installed_again_only_when_the_pins_change(run, tools):
    pins = run.ROOT / "constraints.txt"
    for text in ("av==1", "av==1", "av==2", "av==1"):
        pins.write_text(text)
        run.install("")
    assert len(tools.installs) == 3
    assert {"constraints.txt", "--only-binary=:all:"} <= set(tools.installs[0])


def test_training_gets_its_extras_and_its_arguments(run, tools):
    commands = []
    run.exit_code_of = lambda *command, cwd: commands.append(command) or 3
    assert run.main(["train", "--only", "finder"]) == 1
    assert {"onnx", "moderngl"} <= set(tools.installs[0]) and not {"pytest", "-e"} & set(tools.installs[0])
    assert commands == [(run.PYTHON, "-m", "training", "--only", "finder")]


@pytest.mark.parametrize("python", ["3.11", "3.14"])
@pytest.mark.parametrize(
    ("platform", "machine", "kernel"),
    [("linux", "x86_64", 0), ("win32", "AMD64", 0)]
    + [("darwin", machine, kernel) for machine in ("arm64", "x86_64") for kernel in (22, 24)],
)
def test_every_dependency_has_one_pin_within_its_range(python, platform, machine, kernel):
    environment = {"python_full_version": f"{python}.9", "sys_platform": platform, "platform_machine": machine}
    environment["platform_version"] = f"Darwin Kernel Version {kernel}.6.0"

    def applying(lines):
        requirements = (Requirement(line) for line in lines if not line.startswith("#"))
        return [one for one in requirements if not one.marker or one.marker.evaluate(environment)]

    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    pins = applying((ROOT / "constraints.txt").read_text().splitlines())
    for wanted in applying(project["dependencies"] + extras["test"] + extras["lint"]):
        versions = [str(pin.specifier)[2:] for pin in pins if pin.name == canonicalize_name(wanted.name)]
        assert len(versions) == 1 and versions[0] in wanted.specifier, f"{wanted} is pinned at {versions}"
