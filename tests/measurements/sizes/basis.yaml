- task: basis
  simulator: lines
  params: {size: 20, count: 12, active: 5, snr_db: 30}
  sizes: {samples: [200, 2000, 20000]}
  methods: all
  peers:
    fastica: [sklearn_fastica, picard]
    nmf: [sklearn_nmf]
- {task: basis, simulator: blobs, sizes: {samples: [200, 2000, 20000]}}
