# /etc/govharvest/dask.yaml, for the scheduler, the workers and the drivers. Only a holder of a certificate gets in.
distributed:
  comm:
    require-encryption: true
    tls:
      ca-file: /etc/govharvest/tls/ca.pem
      scheduler: &this-machine
        cert: /etc/govharvest/tls/cert.pem
        key: /etc/govharvest/tls/key.pem
      worker: *this-machine
      client: *this-machine
  scheduler:
    http:
      routes: [distributed.http.health]  # the others, a proxy among them, ask for no certificate
  # These two spare an idle node most of its CPU time.
  admin:
    tick:
      interval: 500ms
  worker:
    profile:
      enabled: false
