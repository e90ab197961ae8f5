release: voice-tutor migrate --hosted
web: voice-tutor serve --hosted --no-worker --host 0.0.0.0
worker: voice-tutor worker --hosted
