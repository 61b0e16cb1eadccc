# Alerts on what `govharvest metrics` reports. Name this file under rule_files in prometheus.yml.
groups:
  - name: govharvest
    rules:
      - alert: GovharvestMetricsMissing
        expr: absent(govharvest_workspace_up) or time() - govharvest_collection_timestamp_seconds > 3600
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: govharvest's metrics are missing, or over an hour old.

      - alert: GovharvestWorkspaceDown
        expr: govharvest_workspace_up == 0
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: The workspace cannot be read; `govharvest doctor` says why.

      - alert: GovharvestCrawlsOverdue
        expr: govharvest_agencies{state="overdue"} > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "Overdue agencies: {{ $value }}. Is `govharvest due` being run, and is `parallel` high enough?"

      - alert: GovharvestCrawlFailing
        expr: govharvest_agency_consecutive_failures >= 3
        labels: {severity: warning}
        annotations:
          summary: "The crawl of {{ $labels.agency }} has failed {{ $value }} times in a row."

      - alert: GovharvestTaskFailing
        expr: govharvest_task_consecutive_failures > 0
        for: 2h
        labels: {severity: warning}
        annotations:
          summary: "The task {{ $labels.task }} {{ $labels.subject }} keeps failing; `govharvest status` says why."

      - alert: GovharvestCrawlWarned
        expr: govharvest_agency_warnings > 0
        labels: {severity: info}
        annotations:
          summary: "The last crawl of {{ $labels.agency }} ended with a warning, such as of a fall in its yield."

      - alert: GovharvestCatalogStale
        expr: govharvest_catalog_stale == 1 or govharvest_catalog_records == 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "The catalog {{ $labels.catalog }} is stale or unreadable, so what is catalogued may seem unreported."

      - alert: GovharvestCrawlerSilent
        expr: govharvest_crawler_up == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The crawler on {{ $labels.machine }} has fallen silent."

      - alert: GovharvestDiskLow
        expr: govharvest_disk_free_bytes < ignoring(folder) group_left() (govharvest_disk_reserve_bytes + 5e9)
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The disk of the {{ $labels.folder }} folder is within 5 GB of where crawls pause."
