//! What a compiler may do: read its toolchain, write its scratch folder, and nothing else.
//!
//! Landlock decides the files. A seccomp filter takes away sockets, new processes and the calls
//! that reach other processes or change a file without opening it. Root's capabilities are dropped.

pub(super) use system::*;

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod system {
    use std::collections::BTreeMap;
    use std::io;
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::path::{Path, PathBuf};
    use std::process::{Command, ExitStatus};

    use landlock::{
        ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated,
        RulesetCreatedAttr, RulesetError, RulesetStatus, Scope, path_beneath_rules,
    };
    use rustix::process::{Resource, Rlimit, Signal, getrlimit, setrlimit};
    use rustix::thread::{CapabilitySet, CapabilitySets};
    use seccompiler::{
        BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
        SeccompRule,
    };

    use crate::BuildLimits;

    const FORBIDDEN: &[libc::c_long] = &[
        libc::SYS_socket,
        libc::SYS_socketpair,
        libc::SYS_io_uring_setup,
        libc::SYS_clone3,
        libc::SYS_unshare,
        libc::SYS_setns,
        libc::SYS_kill,
        libc::SYS_tkill,
        libc::SYS_rt_sigqueueinfo,
        libc::SYS_pidfd_open,
        libc::SYS_ptrace,
        libc::SYS_process_vm_readv,
        libc::SYS_process_vm_writev,
        libc::SYS_shmget,
        libc::SYS_shmat,
        libc::SYS_memfd_create,
        libc::SYS_keyctl,
        libc::SYS_bpf,
        libc::SYS_truncate,
        libc::SYS_fchmodat,
        452, // fchmodat2, on every architecture.
        libc::SYS_fchownat,
        libc::SYS_setxattr,
        libc::SYS_lsetxattr,
        libc::SYS_utimensat,
    ];

    #[cfg(target_arch = "x86_64")]
    const FORBIDDEN_HERE: &[libc::c_long] =
        &[libc::SYS_fork, libc::SYS_vfork, libc::SYS_chmod, libc::SYS_chown, libc::SYS_lchown];
    #[cfg(target_arch = "aarch64")]
    const FORBIDDEN_HERE: &[libc::c_long] = &[];

    /// Fails, saying what is missing, where a compiler cannot be confined.
    pub fn check() -> Result<(), String> {
        ruleset().map(drop).map_err(|_| {
            "Compilers cannot be confined here, so none is run: that takes Linux 5.13 or later with \
             Landlock turned on (`landlock` in the boot parameter `lsm=`), and a container runtime \
             that allows its calls, as Docker does from version 23."
                .to_owned()
        })
    }

    fn ruleset() -> Result<RulesetCreated, RulesetError> {
        Ruleset::default()
            .set_compatibility(CompatLevel::HardRequirement)
            .handle_access(AccessFs::from_all(ABI::V1))?
            .set_compatibility(CompatLevel::BestEffort)
            .handle_access(AccessFs::from_all(ABI::V6))?
            .scope(Scope::from_all(ABI::V6))?
            .create()
    }

    fn files(
        code: &[PathBuf],
        reads: &[PathBuf],
        scratch: &Path,
    ) -> Result<RulesetCreated, RulesetError> {
        use AccessFs::*;
        let read = ReadFile | ReadDir;
        // Before Linux 5.19 no file can be moved to another folder. With no `Refer`, none can on
        // any kernel, so what builds on one builds on all.
        let write = WriteFile | Truncate | MakeReg | MakeDir | RemoveFile | RemoveDir;
        ruleset()?
            .add_rules(path_beneath_rules(code, ReadFile | Execute))?
            .add_rules(path_beneath_rules(reads, read))?
            .add_rules(path_beneath_rules([scratch], read | write))
    }

    fn calls() -> Result<BpfProgram, seccompiler::BackendError> {
        let mut rules: BTreeMap<_, _> =
            FORBIDDEN.iter().chain(FORBIDDEN_HERE).map(|&call| (call, Vec::new())).collect();
        let thread = SeccompCmpOp::MaskedEq(libc::CLONE_THREAD as u64);
        let is_process = SeccompCondition::new(0, SeccompCmpArgLen::Dword, thread, 0)?;
        rules.insert(libc::SYS_clone, vec![SeccompRule::new(vec![is_process])?]);
        let of_another = SeccompCondition::new(0, SeccompCmpArgLen::Dword, SeccompCmpOp::Ne, 0)?;
        rules.insert(libc::SYS_prlimit64, vec![SeccompRule::new(vec![of_another])?]);
        // Told that `clone3` does not exist, the C library starts its threads with `clone`.
        let refusal = SeccompAction::Errno(libc::ENOSYS as u32);
        let machine = std::env::consts::ARCH.try_into()?;
        SeccompFilter::new(rules, SeccompAction::Allow, refusal, machine)?.try_into()
    }

    /// Makes the command confine itself before it starts, or else fail to start.
    pub fn apply(
        command: &mut Command,
        code: &[PathBuf],
        reads: &[PathBuf],
        scratch: &Path,
        limits: BuildLimits,
    ) -> io::Result<()> {
        let mut files = Some(files(code, reads, scratch).map_err(io::Error::other)?);
        let calls = calls().map_err(io::Error::other)?;
        let resources = [
            (Resource::Cpu, limits.cpu_seconds),
            (Resource::Data, limits.memory_mib << 20),
            // Room for the compiler's own code, and what its allocator reserves and never uses.
            (Resource::As, (limits.memory_mib + 3072) << 20),
            (Resource::Fsize, limits.output_mib << 20),
            (Resource::Nofile, 256),
            (Resource::Core, 0),
        ];
        let confine = move || {
            for (resource, limit) in resources {
                let limit = Some(limit.min(getrlimit(resource).maximum.unwrap_or(u64::MAX)));
                setrlimit(resource, Rlimit { current: limit, maximum: limit })?;
            }
            mute_file_size_signal();
            let none = CapabilitySet::empty();
            let sets = CapabilitySets { effective: none, permitted: none, inheritable: none };
            rustix::thread::set_capabilities(None, sets)?;
            rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
            let status = files.take().and_then(|files| files.restrict_self().ok());
            if status.is_none_or(|status| status.ruleset == RulesetStatus::NotEnforced) {
                return Err(io::ErrorKind::Unsupported.into());
            }
            seccompiler::apply_filter(&calls).map_err(|_| io::ErrorKind::Unsupported.into())
        };
        // SAFETY: between fork and exec the closure only makes system calls, and allocates nothing.
        unsafe { command.pre_exec(confine) };
        Ok(())
    }

    /// clang would catch the signal and crash. Without it, a write past the limit fails and says why.
    fn mute_file_size_signal() {
        // SAFETY: the set is a local that these calls fill in, and all three are safe after a fork.
        unsafe {
            let mut signals = std::mem::zeroed();
            libc::sigemptyset(&mut signals);
            libc::sigaddset(&mut signals, libc::SIGXFSZ);
            libc::sigprocmask(libc::SIG_BLOCK, &signals, std::ptr::null_mut());
        }
    }

    /// At its hard limit of processor time a process is killed.
    pub fn ran_too_long(status: ExitStatus) -> bool {
        status.signal() == Some(libc::SIGKILL)
    }
}

#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
mod system {
    use std::io;
    use std::path::{Path, PathBuf};
    use std::process::{Command, ExitStatus};

    use crate::BuildLimits;

    pub fn check() -> Result<(), String> {
        Err("Compilers are confined only on Linux, so none is run here: start a worker on Linux."
            .into())
    }

    pub fn apply(
        _: &mut Command,
        _: &[PathBuf],
        _: &[PathBuf],
        _: &Path,
        _: BuildLimits,
    ) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn ran_too_long(_: ExitStatus) -> bool {
        false
    }
}
