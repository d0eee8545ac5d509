# The image for every part in docker-compose.yml. Build it from the project's root.
FROM python:3.11-slim-bookworm

WORKDIR /source
COPY deploy/requirements.txt deploy/
RUN pip install --no-cache-dir --no-deps --requirement deploy/requirements.txt
COPY pyproject.toml README.md LICENSE ./
COPY deploy/hatch_build.py deploy/
COPY engine engine
COPY events events
COPY services services
COPY workers workers
COPY wyps wyps
RUN pip install --no-cache-dir --no-deps --no-build-isolation .

RUN useradd --create-home wyps && install --directory --owner wyps /data
USER wyps
WORKDIR /data
ENV WYPS_DATA=/data

# Compile the kernels into the image, so that a new bot worker is ready at once.
RUN wyps think < /dev/null

EXPOSE 8000
ENTRYPOINT ["wyps"]
CMD ["web", "--host", "0.0.0.0", "--port", "8000"]
