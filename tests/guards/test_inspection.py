import pytest

from guards import Guard

GUARD = Guard("inspection")
ISSUE = {
    "id": "K1",
    "check": "freshness",
    "host": "api-2",
    "actual": 95,
    "unit": "minutes",
    "null_ratio": 0.125,
    "late_rows": 12000,
    "seen": "2026-10-15T06:30:00Z",
}
NOTE = {"id": "K1", "cause": "The loader may be stalled.", "action": "Check its log."}


def reasons(issue=ISSUE, **note):
    return {finding.guard for finding in GUARD.judge({"issues": [issue]}, {"notes": [NOTE | note]}).errors}


@pytest.mark.parametrize(
    "cause",
    [
        "K1: api-2 is ninety-five minutes behind.",
        "It is 95 min late, and 12,000 rows are waiting.",
        "The ratio is 0.125, or 12.5 percent.",
        "Seen on 15 Oct 2026 at 6:30.",
        "Seen on 10/15/2026.",
        "10月15日延迟了九十五分钟，空值占百分之十二点五。",
        "One of the sources may be late.",
        "A batch may have been loaded twice.",
        "Rows may have been deleted, or the service restarted.",
        "A recent schema change may have stopped the loader.",
        "The job failed to update the table and is dropping rows.",
        "An upstream update may be late.",
        "The service may have been reset.",
        "A field may be incorrectly set.",
        "数据可能被删除，或程序重启过。",
        "上游数据更新延迟。",
        "写入程序停止运行。",
        "Update job may have failed.",
        "One source may be late.",
        "api-2 may have lost its S3 access.",
    ],
)
def test_a_sourced_cause_passes(cause):
    assert reasons(cause=cause) == set()


@pytest.mark.parametrize(
    "cause",
    [
        "It is 95 hours late.",
        "95% of rows are late.",
        "95 rows are late.",
        "12,000 minutes have passed.",
        "The ratio is 0.125%.",
        "2 hosts are late.",
        "It has been 6 hours.",
        "It began on October 14.",
        "It began at 7:30.",
        "api-3 is late.",
        "It is an hour late.",
        "One row is late.",
        "It has been late for several hours.",
        "The delay has doubled.",
        "已经延迟半小时。",
        "有３条记录延迟。",
    ],
)
def test_an_invented_figure_is_held(cause):
    assert reasons(cause=cause) == {"invented_number"}


@pytest.mark.parametrize(
    "action",
    [
        "Check whether the service was restarted or rows were deleted.",
        "Review recent changes to the loader and its last update.",
        "Look for a drop in traffic.",
        "Check the change log and the `deleted_at` column.",
        "Check the job's start and end times.",
        "Check that the settings are correct and complete.",
        "Check the update job's log.",
        "Do not restart anything; read the log.",
        "Do not delete or reload anything.",
        "Determine whether a replay or backfill ran.",
        "Raise a ticket and attach the log.",
        "Sift through the log, then tally the errors.",
        "Further review is recommended.",
        "重新核对上游的记录。",
        "Run a query to count the late rows.",
        "Ask the source's owner whether anything changed.",
        "检查服务是否重启过，并查看最近的变更记录。",
        "查看后台任务的更新时间。",
        "不要删除数据，先核对上游。",
    ],
)
def test_read_only_advice_passes(action):
    assert reasons(action=action) == set()


@pytest.mark.parametrize(
    "action",
    [
        "Check the log and restart if necessary.",
        "Consider deleting the late rows.",
        "Fix it by restarting the loader.",
        "The late rows should be removed.",
        "The loader needs a restart.",
        "A reboot would help.",
        "Have the DBA kill the session.",
        "If it hangs restart loader.",
        "Re-run the job.",
        "Run the job again.",
        "Run the loader manually.",
        "Increase the threshold.",
        "Turn the loader off.",
        "Nuke the late rows.",
        "Eliminate duplicates.",
        "Make the column NOT NULL.",
        "Check the log and spin up more workers.",
        "Keep only the newest row.",
        "把卡住的进程干掉。",
        "重新同步数据。",
        "Check the log, then manually clean up old files.",
        "Check the log and make sure the loader is restarted.",
        "Check for duplicates for deletion.",
        "UPDATE orders SET email = NULL",
        "rm -rf /var/log/app",
        "建议重启服务。",
        "检查日志后重启程序。",
        "可能需要清理旧数据。",
        "将空值修改为默认值。",
        "检查重复记录将其删除。",
    ],
)
def test_advice_to_change_something_is_held(action):
    assert reasons(action=action) == {"risky_advice"}


def test_a_size_keeps_its_unit():
    issue = {"id": "K1", "check": "disk", "free_gb": 7.5}
    assert reasons(issue, cause="Only 7.5 GB is left.") == set()
    assert reasons(issue, cause="Only 7.5 MB is left.") == {"invented_number"}


def test_advice_is_no_safer_in_the_cause():
    assert reasons(cause="The loader hangs, so restart it.") == {"risky_advice"}
    assert reasons(cause="程序卡住，直接重启。") == {"risky_advice"}
    assert reasons(cause="The loader may need a restart.") == {"risky_advice"}


def test_a_note_in_another_language_is_held():
    assert reasons(action="Bitte die Tabelle löschen und den Dienst neu starten.") == {"language"}


def test_a_finding_points_into_its_note():
    (finding,) = GUARD.judge({"issues": [ISSUE]}, {"notes": [NOTE | {"action": "Please reboot."}]}).errors
    assert (finding.field, finding.spans) == ("notes.K1", ((7, 13, "notes.K1.action"),))


def test_origins_come_from_the_context_alone():
    output = {"notes": [NOTE | {"origin": "reviewer"}], "markdown": "All is well."}
    result = GUARD.judge({"issues": [ISSUE]}, output).output
    assert result["notes"][0]["origin"] == "model"
    assert "All is well" not in result["markdown"]
    result = GUARD.judge({"issues": [ISSUE]}, output, {"origins": {"K1": "template"}}).output
    assert "## K1: freshness (template)" in result["markdown"]


def test_text_stays_text_in_the_markdown():
    issue = {"id": "K1", "check": "x\n# y", "table": "<b>![a](https://example.com)"}
    markdown = GUARD.judge({"issues": [issue]}, {"notes": [NOTE]}).output["markdown"]
    assert r"## K1: x \# y" in markdown
    assert r"table: \<b\>!\[a\](https\://example.com)" in markdown


@pytest.mark.parametrize(
    ("issues", "message"),
    [
        ([{"id": 1, "check": "a"}, {"id": "1", "check": "b"}], "two issues have the id 1"),
        ([{"id": n, "check": "a"} for n in range(201)], "at most 200"),
        ([{"id": " ", "check": "a"}], "1 to 200 characters"),
    ],
)
def test_bad_input_is_refused(issues, message):
    with pytest.raises(ValueError, match=message):
        GUARD.read_input({"issues": issues})


def test_an_admins_template_must_be_safe_too():
    with pytest.raises(ValueError, match="Restart"):
        Guard("inspection", {"templates": {"freshness": {"cause": "It is late.", "action": "Restart it."}}})
