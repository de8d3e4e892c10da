# All of a cluster's nodes report the same store, so what is about the store leaves the instance out and fires once.
groups:
  - name: onefold
    rules:
      - alert: OnefoldDown
        expr: up{job=~"onefold.*"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer"
          description: Read its log, and start it again.

      - alert: OnefoldDataUnreadable
        expr: min without (instance) (onefold_protection_survivable_failures) < 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Some data of {{ $labels.job }} cannot be read
          description: Bring back the lost disks or nodes before you replace any. 'onefold verify' names the objects.

      - alert: OnefoldNoRedundancyLeft
        expr: >-
          min without (instance) (onefold_protection_survivable_failures) == 0
          and max without (instance) (onefold_protection_parity_fragments) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: One more failure would lose data of {{ $labels.job }}
          description: Replace the lost disk and run 'onefold repair', or start the node that is down.

      - alert: OnefoldReadOnly
        expr: min without (instance) (onefold_protection_writable) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.job }} takes no writes"
          description: Too many folders or nodes are lost. The console's Cluster page shows which.

      - alert: OnefoldNoLeader
        expr: onefold_cluster_has_leader == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} hears from no leader, and serves nothing"
          description: Start the other voters, or mend the network between them.

      - alert: OnefoldDisksNearlyFull
        expr: min without (instance) (onefold_usage_free_bytes / (onefold_usage_free_bytes + onefold_usage_stored_bytes)) < 0.05
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.job }} has less than 5% of its room left"
          description: Delete something and run 'onefold gc', or give the store more room.

      - alert: OnefoldDisksFilling
        expr: >-
          min without (instance) (predict_linear(onefold_usage_free_bytes[2d], 7 * 86400)) < 0
          and count without (instance) (onefold_usage_free_bytes offset 1d)
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job }} will be full within a week"
          description: That is at the rate of the last two days. Expire old data, or give the store more room.

      - alert: OnefoldRepairsOwed
        expr: max without (instance) (onefold_protection_repairs_owed) == 1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job }} has less redundancy than its code gives"
          description: Replace what is lost, and run 'onefold repair'.

      - alert: OnefoldNodeDown
        expr: max without (instance) (onefold_cluster_nodes - onefold_cluster_nodes_up) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A node of {{ $labels.job }} is down
          description: "'onefold cluster status' names it. Start it again, or give it up with 'onefold cluster replace'."

      - alert: OnefoldDamagedReads
        expr: increase(onefold_protection_damaged_reads_total[1h]) > 0
        labels: {severity: warning}
        annotations:
          summary: Reads on {{ $labels.instance }} had to decode around damage
          description: The clients got the right bytes, but a disk may be failing. Run 'onefold verify'.

      - alert: OnefoldDamagedPacks
        expr: max without (instance) (onefold_cluster_damaged_packs) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Packs of {{ $labels.job }} have given wrong bytes
          description: "'onefold repair' mends what it can, and names the objects to store again."

      - alert: OnefoldJobFailed
        expr: increase(onefold_job_failures_total[2h]) > 0
        labels: {severity: warning}
        annotations:
          summary: The {{ $labels.kind }} failed on {{ $labels.instance }}
          description: The console's Jobs page and the log have the cause.

      - alert: OnefoldScrubOverdue
        expr: >-
          time() - max without (instance) (onefold_last_scrub_timestamp_seconds) > 14 * 86400
          and count without (instance) (onefold_last_scrub_timestamp_seconds offset 14d)
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job }} has not been scrubbed for two weeks"
          description: Damage may go unnoticed. See whether the scrub fails, is off, or is cut short by restarts.

      - alert: OnefoldS3Errors
        expr: >-
          sum without (call, status) (rate(onefold_s3_requests_seconds_count{status=~"5.."}[5m]))
          / sum without (call, status) (rate(onefold_s3_requests_seconds_count[5m])) > 0.05
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Over 5% of the S3 requests to {{ $labels.instance }} fail
          description: Its log has the causes.
