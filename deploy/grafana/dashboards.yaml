apiVersion: 1

providers:
  - name: turnscope
    type: file
    options:
      path: /etc/grafana/dashboards
