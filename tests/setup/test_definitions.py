import json

import pytest

from reviewqueue.commands.workflow import _apply
from reviewqueue.workflows.models import Workflow

SHOP = {"slug": "shop", "kind": "invoice", "settings": {"date_order": "DMY"}}


@pytest.fixture
def apply(db, tmp_path):
    def apply(encoding="utf-8", **changes):
        (tmp_path / "workflow.json").write_text(json.dumps(SHOP | changes), encoding)
        return _apply(tmp_path / "workflow.json")

    return apply


def test_only_changed_settings_make_a_version_and_what_is_left_out_stays(apply):
    assert apply(endpoint="http://127.0.0.1:9/", allowed_hosts=["127.0.0.1"]) == "shop: version 1 is live"
    assert apply(encoding="utf-16") == "shop: version 1 is live"
    assert apply(settings={"date_order": "MDY"}) == "shop: version 2 is live"
    assert Workflow.objects.get().endpoint == "http://127.0.0.1:9/"


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"name": "Shop\x00"}, "name: holds a NUL"),
        ({"slug": "My Shop"}, "slug: use"),
        ({"kind": "Invoice"}, "The kinds are"),
        ({"settings": {"dateorder": "DMY"}}, "dateorder"),
        ({"kind": "contract", "settings": {"schema": {"type": "text"}}}, "schema"),
        ({"endpoint": "http://127.0.0.1:9/"}, "allowed_hosts"),
    ],
)
def test_a_bad_file_names_its_fault_and_changes_nothing(apply, changes, said):
    with pytest.raises(SystemExit, match=said):
        apply(**changes)
    assert not Workflow.objects.exists()
