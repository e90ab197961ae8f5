"""Says who holds a token."""

import hmac

from voice_server.errors import Refusal
from voice_server.settings import Settings
from voice_server.store.stores import Stores
from voice_server.store.tokens import Bearer, digest

WELCOME_S = 7 * 86_400
OWN_IDS = "voice-tutor:"  # How the external ids of the operator's own learners begin.
_FIRST_LEARNER = f"{OWN_IDS}welcome"


class Identity:
    def __init__(self, settings: Settings, stores: Stores) -> None:
        given = settings.admin_token
        self._admin_digest = digest(given.get_secret_value().strip()) if given else None
        self._stores = stores

    async def identify(self, token: str) -> Bearer:
        if self._admin_digest and hmac.compare_digest(digest(token), self._admin_digest):
            return Bearer("settings", "admin")
        bearer = await self._stores.tokens.find(token)
        # TUTOR_ADMIN_TOKEN replaces a generated one.
        if not bearer or (bearer.role == "admin" and self._admin_digest):
            message = "The token is wrong, expired or revoked. Ask for a new link or token."
            raise Refusal(401, "bad_token", message)
        return await self._welcome(bearer) if bearer.role == "welcome" else bearer

    async def first_admin_token(self) -> str | None:
        """Makes one if there is none. Only its hash is kept, so it can be shown only now."""
        if self._admin_digest or await self._stores.tokens.issued_for("admin"):
            return None
        return (await self._stores.tokens.issue("admin")).token

    async def welcome_token(self) -> str:
        return (await self._stores.tokens.issue("welcome", lifetime_s=WELCOME_S)).token

    async def _welcome(self, bearer: Bearer) -> Bearer:
        """The learner is made on first use, so an install that never opens the link has none."""
        learner_id = await self._stores.learners.create(
            "", minor=False, timezone="UTC", external_id=_FIRST_LEARNER
        )
        await self._stores.tokens.hand_over(bearer.token_id, learner_id)
        return Bearer(bearer.token_id, "learner", learner_id)
