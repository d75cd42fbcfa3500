# Everything that capsync needs to build, run and plot, for users who are not root:
#   micromamba create -y -f environment.yml && micromamba run -n capsync scripts/demo
# For capsync-mpi, load the cluster's own MPI module, or add openmpi here.
name: capsync
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cmake
  - make
  - pkg-config
  - gsl
  - hdf5
  - fftw
  - yaml
  - json-c
  - opencl-headers
  - python>=3.9
  - h5py>=3.1
  - matplotlib-base>=3.5
  - numpy>=1.21
  - pandas>=1.3
  - xarray>=0.20
  - pip
  - scikit-build-core
