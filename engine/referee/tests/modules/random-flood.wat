;; out_of_fuel: every turn is lost before the host fills 32 MiB
(module (import "wasi_snapshot_preview1" "random_get" (func $fill (param i32 i32) (result i32)))
  (memory (export "memory") 512) (func (export "IaMain") (drop (call $fill (i32.const 0) (i32.const 33554432)))))
