"""Settings, from the environment or a `.env` file."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from platformdirs import user_cache_path, user_data_path
from pydantic import AfterValidator, Field, HttpUrl, Secret, SecretStr, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

StageName = Literal["stt", "llm", "tts", "review"]
LIVE_STAGES: tuple[StageName, ...] = ("stt", "llm", "tts")
STAGES: tuple[StageName, ...] = (*LIVE_STAGES, "review")
GEMINI_BARS_MINORS = "Gemini's terms bar any app that minors use, so an install cannot have both."
# List prices of Gemini's default models, in the units of `Stage.price` and `price_out`.
_GEMINI_PRICES = {"stt": (0.003, 0), "llm": (0.3, 2.5), "tts": (20, 0), "review": (1.5, 7.5)}
Price = Annotated[float | None, Field(ge=0)]
ServiceUrl = Annotated[str, AfterValidator(lambda url: str(HttpUrl(url)).rstrip("/"))]


@dataclass(frozen=True)
class Stage:
    """Where one stage runs."""

    name: StageName
    kind: Literal["embedded", "openai", "gemini"]
    url: str | None
    model: str | None  # None: the engine's default. Embedded: a hub name or a local folder.
    key: SecretStr | None
    allows_minors: bool
    price: float = 0  # Dollars for a minute heard, a million tokens read or characters spoken.
    price_out: float = 0  # For a million tokens written.


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="TUTOR_",
        env_file=".env",
        env_ignore_empty=True,
        extra="ignore",
        hide_input_in_errors=True,
    )

    port: int = Field(default=8000, ge=0, le=65535, validation_alias="PORT")
    database_url: SecretStr | None = Field(default=None, validation_alias="DATABASE_URL")
    redis_url: SecretStr | None = Field(default=None, validation_alias="REDIS_URL")
    data_dir: Path = user_data_path("voice-tutor")
    model_dir: Path = user_cache_path("voice-tutor")
    prompts_dir: Path | None = None
    admin_token: Annotated[SecretStr, Field(min_length=8)] | None = None
    allowed_origins: str = ""
    adult_persona: str = "eli"
    minor_persona: str = "zoe"

    adults_only: bool = False
    guests: bool = False
    max_guests: int = Field(default=1000, ge=1)
    alert_webhook_url: Secret[HttpUrl] | None = None  # Such addresses often hold a key.
    alert_webhook_secret: Annotated[SecretStr, Field(min_length=16)] | None = None

    database_pool: int = Field(default=4, ge=1)
    max_calls: int = Field(default=150, ge=1)
    embedded_calls: int = Field(default=3, ge=1)
    calls_per_learner: int = Field(default=5, ge=1)
    reviews_at_once: int = Field(default=8, ge=1)
    max_call_minutes: float = Field(default=60, gt=0)
    resume_seconds: float = Field(default=15, ge=0)
    idle_seconds: float = Field(default=600, gt=0)
    daily_budget: float = Field(default=50, ge=0)
    drain_seconds: float = Field(default=22, ge=0)

    engine_wait_seconds: float | None = Field(default=None, gt=0)
    engine: Literal["gemini"] | None = None
    gemini_api_key: SecretStr | None = Field(default=None, validation_alias="GEMINI_API_KEY")
    gemini_llm_thinking: str = "MINIMAL"
    gemini_review_thinking: str = "LOW"

    stt_url: ServiceUrl | None = None
    stt_model: str | None = None
    stt_key: SecretStr | None = None
    stt_minors: bool = False
    stt_price: Price = None

    llm_url: ServiceUrl | None = None
    llm_model: str | None = None
    llm_key: SecretStr | None = None
    llm_minors: bool = False
    llm_price: Price = None
    llm_price_out: Price = None
    llm_token_field: str = "max_tokens"
    llm_extra_body: dict[str, Any] = {}

    tts_url: ServiceUrl | None = None
    tts_model: str | None = None
    tts_key: SecretStr | None = None
    tts_minors: bool = False
    tts_price: Price = None
    tts_voice: str | None = None
    tts_format: Literal["pcm", "wav"] = "pcm"
    tts_sample_rate: int = Field(default=24_000, ge=8000, le=96_000)

    review_url: ServiceUrl | None = None
    review_model: str | None = None
    review_key: SecretStr | None = None
    review_minors: bool = False
    review_price: Price = None
    review_price_out: Price = None
    review_token_field: str = "max_tokens"
    review_extra_body: dict[str, Any] = {}

    @model_validator(mode="after")
    def _engines_are_complete(self) -> Self:
        if self.engine == "gemini" and not self.gemini_api_key:
            raise ValueError("TUTOR_ENGINE=gemini needs GEMINI_API_KEY")
        for stage in map(self.stage, STAGES):
            if stage.kind == "openai" and not stage.model:
                prefix = f"TUTOR_{stage.name.upper()}"
                raise ValueError(f"{prefix}_URL needs {prefix}_MODEL, the model's name there")
        return self

    @model_validator(mode="after")
    def _alerts_are_signed(self) -> Self:
        if self.alert_webhook_url and not self.alert_webhook_secret:
            raise ValueError(
                "TUTOR_ALERT_WEBHOOK_URL needs TUTOR_ALERT_WEBHOOK_SECRET to sign with"
            )
        return self

    @property
    def origins(self) -> list[str]:
        named = self.allowed_origins.replace(",", " ").split()
        return [origin.lower().rstrip("/") for origin in named]

    def why_adults_only(self) -> str | None:
        """The reason, if no minor may be enrolled."""
        if self.engine == "gemini":
            return GEMINI_BARS_MINORS
        return "This server is for adults only (TUTOR_ADULTS_ONLY)." if self.adults_only else None

    def barred_to_minors(self) -> str | None:
        """The reason, if a minor's words would reach a service that is not marked for them."""
        for stage in map(self.stage, STAGES):
            if stage.kind == "gemini":
                return GEMINI_BARS_MINORS
            if not stage.allows_minors:
                prefix = f"TUTOR_{stage.name.upper()}"
                return (
                    f"The service at {prefix}_URL is not marked as allowed for minors. "
                    f"If its terms allow them, set {prefix}_MINORS=true."
                )
        return self.why_adults_only()

    def stage(self, name: StageName) -> Stage:
        def own(*parts: str) -> dict[str, Any]:
            given = {part: getattr(self, f"{name}_{part}", None) for part in parts}
            return {part: value for part, value in given.items() if value is not None}

        if url := getattr(self, f"{name}_url"):
            stage = Stage(name, "openai", url, None, None, getattr(self, f"{name}_minors"))
        elif name == "review" and self.llm_url:
            stage = replace(self.stage("llm"), name=name)
        elif self.engine == "gemini":
            stage = Stage(name, "gemini", None, None, None, False, *_GEMINI_PRICES[name])
        else:
            return replace(Stage(name, "embedded", None, None, None, True), **own("model"))
        return replace(stage, **own("model", "key", "price", "price_out"))
