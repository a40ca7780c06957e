# From the repository's root:
#   docker build -f deploy/Dockerfile --target auth -t neverwho-auth:0.2.0 .
# and likewise for retrieval, orders, gateway and console. Each image installs its own extra and no other.

FROM python:3.11-slim AS base
ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 PIP_ROOT_USER_ACTION=ignore HOME=/tmp
ENTRYPOINT ["neverwho"]

FROM base AS wheel
COPY . /source
RUN pip wheel --no-deps --wheel-dir /wheel /source

# The migration job runs this image too.
FROM base AS auth
RUN --mount=from=wheel,source=/wheel,target=/wheel pip install "$(echo /wheel/*.whl)[auth]"
USER 10001:10001
CMD ["serve", "auth"]

FROM base AS orders
RUN --mount=from=wheel,source=/wheel,target=/wheel pip install "$(echo /wheel/*.whl)[orders]"
USER 10001:10001
CMD ["serve", "orders"]

FROM base AS gateway
RUN --mount=from=wheel,source=/wheel,target=/wheel pip install "$(echo /wheel/*.whl)[gateway]"
USER 10001:10001
CMD ["serve", "llm_gateway"]

FROM base AS console
RUN --mount=from=wheel,source=/wheel,target=/wheel pip install "$(echo /wheel/*.whl)[console]"
USER 10001:10001
CMD ["console"]

FROM base AS retrieval
# An embedder outside the BERT family also needs --build-arg EXTRAS=retrieval,torch.
ARG EXTRAS=retrieval
ARG EMBEDDER=ibm-granite/granite-embedding-107m-multilingual
ENV NEVERWHO_EMBEDDER=$EMBEDDER HF_HOME=/opt/models
RUN --mount=from=wheel,source=/wheel,target=/wheel pip install "$(echo /wheel/*.whl)[$EXTRAS]"
RUN python -c "import sys; from neverwho.retrieval.embedder import load_embedder; load_embedder(sys.argv[1])" \
    "$EMBEDDER" && chmod -R a+rX /opt/models
# The index's kernels are compiled for the processor that they find at start.
ENV HF_HUB_OFFLINE=1 NUMBA_CACHE_DIR=/tmp/numba
USER 10001:10001
CMD ["serve", "retrieval"]
