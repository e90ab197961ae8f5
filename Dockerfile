FROM python:3.11-slim-bookworm AS build
COPY . /source
RUN python -m venv /app && /app/bin/pip install --no-cache-dir /source

FROM python:3.11-slim-bookworm
# The embedded language model needs OpenMP.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 tutor \
    && install --directory --owner tutor --mode 700 /data /models
COPY --from=build /app /app
ENV PATH=/app/bin:$PATH TUTOR_DATA_DIR=/data TUTOR_MODEL_DIR=/models
USER tutor
WORKDIR /home/tutor
EXPOSE 8000
ENTRYPOINT ["voice-tutor"]
CMD ["serve", "--host", "0.0.0.0"]
