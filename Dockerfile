FROM rust:1.95-trixie AS build
WORKDIR /src
COPY . .
# Cargo goes by the files' times, which COPY keeps: older ones would leave the cached build in place.
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/src/target \
    find . -path ./target -prune -o -type f -exec touch {} + \
    && cargo build --locked --release -p stallmanite \
    && install -D -t /out target/release/stallmanite target/release/cstlm
# Of the toolchain, bots need rustc, its linker and the library for WebAssembly.
# Workers may have no network, so the crates that bots use are built here.
RUN rustup target add wasm32-unknown-unknown \
    && /out/stallmanite prebuild /opt/prebuilt \
    && chmod -R a+rX /opt/prebuilt \
    && cp -a "$(rustc --print sysroot)" /opt/rust \
    && rm -rf /opt/rust/share \
    && find /opt/rust/lib/rustlib/*-linux-gnu/lib -type f -delete

FROM debian:trixie-slim
# PostgreSQL 17 is for `backup` and `restore`, and for running without DATABASE_URL.
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl postgresql-common tini \
    && echo 'create_main_cluster = false' >>/etc/postgresql-common/createcluster.conf \
    && apt-get install -y --no-install-recommends postgresql-17 \
        clang lld wasi-libc libc++-dev-wasm32 libclang-rt-dev-wasm32 \
    && rm -rf /var/lib/apt/lists/* \
    && groupadd --gid 10001 stallmanite \
    && useradd --uid 10001 --gid 10001 --home-dir /data stallmanite \
    && install -d -o stallmanite -g stallmanite /data
COPY --from=build /out/ /usr/local/bin/
COPY --from=build /opt/rust /opt/rust
COPY --from=build /opt/prebuilt /opt/prebuilt
ENV PATH=$PATH:/opt/rust/bin STALLMANITE_PREBUILT=/opt/prebuilt

USER 10001:10001
WORKDIR /data
VOLUME /data
ENV STALLMANITE_DATA_DIR=/data STALLMANITE_CACHE_DIR=/data STALLMANITE_LISTEN=0.0.0.0:8080
# With HTTPS on 8080, plain HTTP comes here.
ENV STALLMANITE_LISTEN_HTTP=0.0.0.0:8081
EXPOSE 8080 8081
HEALTHCHECK --interval=10s --timeout=6s --start-period=60s \
    CMD ["curl", "--fail", "--silent", "--noproxy", "*", "http://127.0.0.1:8080/healthz"]
# tini reaps the children of a PostgreSQL that has crashed, which would keep it from restarting.
ENTRYPOINT ["tini", "--", "stallmanite"]
CMD ["serve"]
