import shlex


def test_the_demo_finds_the_bug_and_its_next_commands_work(cli):
    result = cli("demo")
    assert result.exit_code == 0
    assert "error[false-claim]" in result.stdout
    assert "dropped send_quote" in result.stdout
    suggested = [shlex.split(line)[1:] for line in result.stdout.splitlines() if line.endswith("demo.db")]
    assert len(suggested) >= 3
    for command in (command for command in suggested if command[0] != "tui"):
        assert cli(*command).stdout, command
