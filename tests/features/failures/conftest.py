import pytest

WORDS = {
    "layer": "method_failure",
    "scope": "general",
    "degree": "contradicted",
    "recommended_action": "change_method",
    "risk": "high_risk_false_progress",
}


@pytest.fixture
def attempt():
    def make(**changes):
        return {
            "task_id": "big-uploads",
            "attempted_route": "Raise the HTTP client timeout to stop large uploads from failing",
            "observation": "Uploads still ended with 502 after 60 s",
            "rationale": "The proxy ends every request after 60 s",
            "recommended_alternative": "Upload in parts of 8 MB",
            "failure": WORDS,
            **changes,
        }

    return make


@pytest.fixture
def rounds(store, attempt):
    second = attempt(id="NEG-2", round=2, attempted_route="Retry the whole upload three times")
    store.failure_add([attempt(id="NEG-1", round=1, topics=["uploads"]), second])
    return ["NEG-2", "NEG-1"]


@pytest.fixture
def answer():
    return {
        "ruled_out_routes": ["Raising the client's timeout", "Retrying the whole upload"],
        "synthesised_diagnosis": "A proxy ends every request after 60 s",
        "recommended_alternative": "Send the file in parts instead of retrying the whole upload",
    }
