@echo off
rem Double-click to start the referee on Windows.
setlocal
title Blink referee
pushd "%~dp0"
if not exist run.py (
    echo Unpack the whole download first: right-click the zip file and choose Extract All.
    goto failed
)

rem Without Python, "python" is a stub that only advertises the Store, so each is tried before it is trusted.
set "PYTHON=py -3"
%PYTHON% -c "" 2>nul && goto found
set "PYTHON=python"
%PYTHON% -c "" 2>nul && goto found

echo The referee needs Python, which is free, and this computer does not have it.
echo Get the Windows installer at the foot of https://www.python.org/downloads/release/python-3140/
echo Run it, and then start the referee again.
goto failed

:found
%PYTHON% run.py %* && exit /b 0

:failed
pause
exit /b 1
