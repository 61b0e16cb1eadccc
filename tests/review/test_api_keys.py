"""What programs rely on. A key may be added here, and none removed."""

from engine.entities.model import Reference
from tests.support.children import quick_children
from tests.support.desk import served
from tests.support.extracted import store_loose

LISTS = {
    "queue": ("next total views behind", "id version view priority signals title verdict review"),
    "decisions": ("next", "id state reason note corrections by at act undoes origin"),
    "files": ("next previous", "id url sha256 outcome reason title scope_decision decided"),
    "groups": ("total", "decision action by at sets undone"),
    "batches": ("total", "id name publications options by at withdrawn"),
    "versions": ("total", "family agency title head versions overwritings suspicious_steps last_seen"),
    "agencies": ("total", "agency funnel review could_not_look"),
    "crawls": ("total", "crawl agency sources state activity"),
    "rules": ("total", "rule weight veto text origin enabled"),
    "search": ("total next kinds coverage behind", "kind label section page item image snippet marks score document"),
    "leads": (
        "total next standings coverage behind",
        "id standing citation why verdict records near reasons catalog compared harvested cited_by_count cited_by",
    ),
    "templates": ("total", "template origin enabled about text version"),
}


def test_the_lists_and_the_changes_keep_their_keys(harbor):
    store_loose(harbor.govharvest.workspace, "a.pdf", references=[Reference("Salt. GAO-16-991.")])
    with quick_children(), served(harbor.govharvest.workspace) as client:

        def keys_after(route, **body):
            return set(client.post(f"/api/{route}", json=body).raise_for_status().json())

        accepting = [{"id": harbor["silt.pdf"], "state": "accepted"}]
        assert keys_after("decisions", decisions=accepting) >= {"decisions", "notices"}
        assert keys_after("batches", name="May") >= {"id", "recorded", "notices"}
        merged = keys_after("groups", action="merge", given=[harbor["depths.pdf"], harbor["eelgrass.pdf"]])
        assert merged >= {"decision", "publications", "unlisted", "applied", "notices"}
        for route, (own, of_an_item) in LISTS.items():
            asked = {"q": "salt"} if route == "search" else {}
            page = client.get(f"/api/{route}", params={"limit": 1} | asked).raise_for_status().json()
            (item,) = page["items"]
            assert (route, {*own.split()} - set(page), {*of_an_item.split()} - set(item)) == (route, set(), set())

        assert client.get("/api/queue", params={"after": harbor["eelgrass.pdf"]}).status_code == 409
        assert client.get("/api/queue", params={"verdict": "unknown"}).status_code == 400
        assert client.post("/api/groups/undo", json={"decision": 9}).status_code == 404
        local = client.post("/api/groups", json={"action": "split", "given": [str(harbor.govharvest.folder)]})
        assert "neither a whole address" in local.json()["error"]
