"""Each program follows a script, with nothing of neovain's installed."""

import pytest
from agents.box import PROJECT, Box
from drivers import DRIVERS


@pytest.mark.parametrize("host", DRIVERS)
def test_program_calls_a_tool_and_replies(tmp_path, host):
    box, driver = Box(tmp_path), DRIVERS[host]
    driver.prepare(box)
    launch = driver.run(box, [driver.write(f"{PROJECT}/new.txt", "text\n"), "All done."])
    assert (box.project / "new.txt").read_text() == "text\n"
    assert "All done." in launch.stdout
    assert len(launch.requests) == 2
