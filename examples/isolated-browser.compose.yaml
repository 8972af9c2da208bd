# Open WebUI with a browser that has no way out. Set the valve browser_url to ws://browser:3000/.
services:
  open-webui:
    image: ghcr.io/open-webui/open-webui:v0.12.4
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["data:/app/backend/data"]
    networks: [default, browser-zone]

  browser:
    # Built in advance, since it cannot download anything once it runs.
    # The version must be that of the playwright package in Open WebUI.
    build:
      dockerfile_inline: |
        FROM python:3.12-slim-bookworm
        ENV PLAYWRIGHT_BROWSERS_PATH=/browsers
        RUN pip install playwright==1.60.0 && playwright install --with-deps --only-shell chromium
        RUN useradd --create-home browser
        USER browser
    command: playwright run-server --host 0.0.0.0 --port 3000
    init: true
    cap_drop: [ALL]
    mem_limit: 2g
    shm_size: 512m
    networks: [browser-zone]

networks:
  browser-zone:
    internal: true

volumes:
  data:
