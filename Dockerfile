# The service. It holds no Java: docker-compose.yml runs Neo4j beside it.
FROM python:3.11-slim AS build
ARG UV_TORCH_BACKEND=cpu
RUN pip install --no-cache-dir uv==0.14.0
WORKDIR /source
COPY . .
RUN uv venv /opt/apiloom \
    && uv pip install --python /opt/apiloom --no-cache --compile-bytecode --constraints requirements.txt .

FROM python:3.11-slim
RUN useradd --uid 10001 --create-home apiloom && install --directory --owner apiloom --mode 700 /data
COPY --from=build /opt/apiloom /opt/apiloom
ENV PATH=/opt/apiloom/bin:$PATH \
    APILOOM_HOME=/data/home \
    APILOOM_CACHE=/data/cache \
    HF_HOME=/data/cache/huggingface \
    NUMBA_CACHE_DIR=/data/cache/numba
USER apiloom
WORKDIR /data
VOLUME /data
EXPOSE 8080
CMD ["apiloom", "serve", "--host", "0.0.0.0", "--port", "8080"]
