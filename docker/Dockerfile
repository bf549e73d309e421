FROM python:3.11-slim-bookworm AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PATH=/opt/tocsin/bin:$PATH
WORKDIR /source
COPY requirements.txt .
# PyPI's torch would bring gigabytes of CUDA, so the CPU build comes first.
RUN python -m venv /opt/tocsin \
    && pip install --index-url https://download.pytorch.org/whl/cpu "$(grep '^torch==' requirements.txt)" \
    && pip install -r requirements.txt
COPY . .
# hadolint ignore=DL3013
RUN pip install ".[s3]"

FROM python:3.11-slim-bookworm
# LightGBM needs OpenMP. A pinned version would vanish from Debian's mirrors at its next fix.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install -y --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home tocsin \
    && install -d -o tocsin -g tocsin -m 700 /data
COPY --from=build /opt/tocsin /opt/tocsin
ENV PATH=/opt/tocsin/bin:$PATH TOCSIN_HOME=/data HF_HOME=/data/huggingface
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
CMD ["tocsin", "serve", "--host", "0.0.0.0", "--no-link"]
