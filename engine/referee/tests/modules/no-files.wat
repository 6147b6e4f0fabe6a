;; plays: no turn is lost, because there is no folder (EBADF), and opening a file gives ENOSYS
(module
  (import "wasi_snapshot_preview1" "fd_prestat_get" (func $folder (param i32 i32) (result i32)))
  (import "wasi_snapshot_preview1" "path_open" (func $open (param i32 i32 i32 i32 i32 i64 i64 i32 i32) (result i32)))
  (memory (export "memory") 1)
  (func (export "IaMain")
    (if (i32.ne (call $folder (i32.const 3) (i32.const 0)) (i32.const 8)) (then unreachable))
    (call $open (i32.const 3) (i32.const 0) (i32.const 0) (i32.const 1) (i32.const 0) (i64.const 0) (i64.const 0) (i32.const 0) (i32.const 0))
    (if (i32.ne (i32.const 52)) (then unreachable))))
