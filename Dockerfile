FROM python:3.11-slim

RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates git \
    && rm -rf /var/lib/apt/lists/*

RUN --mount=type=bind,target=/source \
    pip install --no-cache-dir --constraint /source/constraints.txt /source

RUN useradd --uid 1000 --create-home symhive && install -d -o symhive -m 700 /data
USER 1000
ENV SYMHIVE_HOME=/data
VOLUME /data
EXPOSE 9120

CMD ["symhive", "up", "--host", "0.0.0.0"]
