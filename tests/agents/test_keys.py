import pytest

from compbench.agents.keys import holds_key, without_key, without_written_keys
from compbench.agents.steps import storable

OPAQUE = "q7Zr2mXv9LpT4wKd"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *((name, OPAQUE) for name in ("PGPASSWORD", "OPENAI_APIKEY", "GEMINI_API_KEY", "MY_KEY", "hf_token")),
        ("OPENAI_API_KEY", "sk-short"),
        ("HF_TOKEN", "hf_" + "abcDefgHij" * 3),
        ("AWS_SECRET_ACCESS_KEY", f"/{OPAQUE}+{OPAQUE}abcdef"),
        ("DATABASE_URL", "postgres://me:pw@example.test/db"),
    ],
)
def test_a_variables_secret_is_replaced_by_its_name(monkeypatch, name, value):
    assert value in storable(f"It is {value}.")
    monkeypatch.setenv(name, f"{value}\n")
    assert storable(f"It is {value}.") == f"It is <{name}>."


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("SORT_KEY", it) for it in ("priority", "short_description", "assignmentGroupName", "INC0010001")),
        ("PROJECT_KEY", "service-desk"),
        ("CACHE_KEY", "2026-01-02T03:04:05"),
        ("TOKENIZERS_PARALLELISM", OPAQUE),
        *(
            ("SSH_KEY", it)
            for it in ("/home/me/.ssh/id_ed25519", "~/.ssh/id_ed25519", "keys/deploy-2026.pem")
        ),
        *(("DB_PASSWORD", it) for it in ("password", "administrator", "Welcome123", "Reset the password")),
        ("EOS_TOKEN", "<|endoftext|>"),
        ("OPENAI_API_KEY", "EMPTY"),
        ("OPENAI_BASE_URL", "http://127.0.0.1:8000/v1"),
    ],
)
def test_an_ordinary_value_stays_in_an_action(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    assert without_key(action := f"fill('12', '{value}')") == action


def test_a_secret_that_begins_with_another_goes_whole(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", OPAQUE)
    monkeypatch.setenv("OTHER_TOKEN", f"{OPAQUE}-more")
    assert without_key(f"{OPAQUE}-more {OPAQUE}") == "<OTHER_TOKEN> <OPENAI_API_KEY>"


FORMS = [
    "agent --api-key {}",
    'agent --token="{}"',
    "PGPASSWORD={} agent",
    'curl -H "Authorization: Bearer {}"',
    "curl -H 'x-api-key: {}'",
    """agent --settings '{{"apiKey": "{}"}}'""",
    "agent --url https://me:{}@example.test/v1",
    "agent --url https://example.test/v1?key={}",
]


@pytest.mark.parametrize("form", [*FORMS, "agent sk-ant-api03-{}"])
def test_a_key_is_known_by_where_it_is_written(form):
    assert holds_key(form.format(OPAQUE))
    assert OPAQUE not in without_written_keys(form.format(OPAQUE))


@pytest.mark.parametrize(
    "text",
    [
        *(form.format(it) for form in FORMS for it in ("$MY_OWN_KEY", "${MY_OWN_KEY}", "$(pass)")),
        "agent --api-key EMPTY --max-tokens 100000000 --sort-key short_description --key ./client.pem",
        "agent -c bearer_token_env_var=COMPBENCH_EPISODE_TOKEN --no-token --model=gpt-4.1-2025",
        "python -c 'play(token=os.environ[name])' --url http://127.0.0.1:80/v1 --with pkg@1.2",
        "agent --prompt 'The key: remember the protocol. Basic instructions follow.'",
    ],
)
def test_text_that_only_names_a_key_holds_none(text):
    assert not holds_key(text)
