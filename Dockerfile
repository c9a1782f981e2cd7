FROM python:3.11-slim-bookworm

RUN useradd --create-home --uid 1000 reviewqueue && install -d -o reviewqueue -m 700 /data
WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir --no-deps -r requirements.txt
COPY pyproject.toml README.md ./
COPY guards guards
COPY reviewqueue reviewqueue
RUN pip install --no-cache-dir --no-deps . && rm -r /app/*

USER reviewqueue
WORKDIR /data
ENV REVIEWQUEUE_HOME=/data PYTHONUNBUFFERED=1
# pg_dump and psql, so that backup and restore need no download.
RUN python -c "from reviewqueue.local.postgres import tools; tools()"
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["reviewqueue"]
CMD ["up", "--host", "0.0.0.0"]
