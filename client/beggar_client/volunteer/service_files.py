"""What each platform's service manager needs to run a command, and how to install it."""

import plistlib
import subprocess
import sys
from pathlib import Path

_LABEL = "org.beggar.client"


def _systemd(command: list[str], is_low_priority: bool) -> tuple[str, str]:
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "%": "%%", "$": "$$"})
    words = " ".join(f'"{word.translate(escapes)}"' for word in command)
    weight = "CPUWeight=1\n" if is_low_priority else ""  # a nice value counts only within a control group
    unit = (
        "[Unit]\nDescription=Beggar volunteer client\n\n"
        f"[Service]\nExecStart={words}\n{weight}Restart=on-failure\nRestartSec=60\n"
        "KillMode=mixed\n\n"  # only the client is told to stop, as it needs solo's coordinator until the end
        "[Install]\nWantedBy=default.target"
    )
    return unit, (
        "Save this as ~/.config/systemd/user/beggar.service, then run: systemctl --user enable --now beggar\n"
        "To keep it running while you are logged out: loginctl enable-linger"
    )


def _launchd(command: list[str], _is_low_priority: bool) -> tuple[str, str]:
    job = {
        "Label": _LABEL,
        "ProgramArguments": command,
        "ProcessType": "Interactive",  # launchd throttles any other; the client lowers its own priority
        "RunAtLoad": True,
        "KeepAlive": {"SuccessfulExit": False},
        "ThrottleInterval": 60,
        "StandardErrorPath": str(Path.home() / "Library" / "Logs" / "beggar.log"),
    }
    path = f"~/Library/LaunchAgents/{_LABEL}.plist"
    return plistlib.dumps(job).decode().rstrip(), f"Save this as {path}, then run: launchctl load {path}"


def _task_scheduler(command: list[str], _is_low_priority: bool) -> tuple[str, str]:
    """PowerShell, as schtasks cannot lift the three-day limit or take a long command."""

    def quoted(text: str) -> str:
        return "'" + text.replace("'", "''") + "'"

    windowless = command[0].replace("python.exe", "pythonw.exe")
    return (
        "Register-ScheduledTask -TaskName Beggar"
        " -Trigger (New-ScheduledTaskTrigger -AtLogOn -User $env:USERNAME)"
        f" -Action (New-ScheduledTaskAction -Execute {quoted(windowless)}"
        f" -Argument {quoted(subprocess.list2cmdline(command[1:]))})"
        " -Settings (New-ScheduledTaskSettingsSet -ExecutionTimeLimit 0"
        " -AllowStartIfOnBatteries -DontStopIfGoingOnBatteries)"
    ), "Run this in PowerShell. Beggar then starts whenever you log on."


WRITERS = {"systemd": _systemd, "launchd": _launchd, "windows": _task_scheduler}


def usual_manager() -> str:
    return {"darwin": "launchd", "win32": "windows"}.get(sys.platform, "systemd")
