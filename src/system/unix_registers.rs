//! The registers in a signal's context, on each platform.

use corosensei::trap::TrapHandlerRegs;

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod platform {
    pub fn stack_pointer(context: &libc::ucontext_t) -> usize {
        context.uc_mcontext.gregs[libc::REG_RSP as usize] as usize
    }

    pub fn system_call_arguments(context: &libc::ucontext_t) -> [usize; 3] {
        [libc::REG_RDI, libc::REG_RSI, libc::REG_RDX]
            .map(|register| context.uc_mcontext.gregs[register as usize] as usize)
    }

    pub fn set_system_call_result(context: &mut libc::ucontext_t, result: i64) {
        context.uc_mcontext.gregs[libc::REG_RAX as usize] = result;
    }

    pub fn redirect(context: &mut libc::ucontext_t, to: super::TrapHandlerRegs) {
        use libc::{REG_RBP, REG_RDI, REG_RIP, REG_RSI, REG_RSP};
        let changes = [(REG_RIP, to.rip), (REG_RSP, to.rsp), (REG_RBP, to.rbp), (REG_RDI, to.rdi), (REG_RSI, to.rsi)];
        for (register, value) in changes {
            context.uc_mcontext.gregs[register as usize] = value as i64;
        }
    }
}

#[cfg(all(target_os = "linux", target_arch = "aarch64"))]
mod platform {
    pub fn stack_pointer(context: &libc::ucontext_t) -> usize {
        context.uc_mcontext.sp as usize
    }

    pub fn system_call_arguments(context: &libc::ucontext_t) -> [usize; 3] {
        [0, 1, 2].map(|register| context.uc_mcontext.regs[register] as usize)
    }

    pub fn set_system_call_result(context: &mut libc::ucontext_t, result: i64) {
        context.uc_mcontext.regs[0] = result as u64;
    }

    pub fn redirect(context: &mut libc::ucontext_t, to: super::TrapHandlerRegs) {
        let state = &mut context.uc_mcontext;
        (state.pc, state.sp) = (to.pc, to.sp);
        [state.regs[0], state.regs[1], state.regs[29], state.regs[30]] = [to.x0, to.x1, to.x29, to.lr];
    }
}

#[cfg(target_os = "macos")]
mod platform {
    pub fn stack_pointer(context: &libc::ucontext_t) -> usize {
        // SAFETY: a signal's context points at its machine state.
        let state = unsafe { &(*context.uc_mcontext).__ss };
        #[cfg(target_arch = "x86_64")]
        return state.__rsp as usize;
        #[cfg(target_arch = "aarch64")]
        return state.__sp as usize;
    }

    pub fn redirect(context: &mut libc::ucontext_t, to: super::TrapHandlerRegs) {
        // SAFETY: a signal's context points at its machine state.
        let state = unsafe { &mut (*context.uc_mcontext).__ss };
        #[cfg(target_arch = "x86_64")]
        {
            [state.__rip, state.__rsp, state.__rbp, state.__rdi, state.__rsi] =
                [to.rip, to.rsp, to.rbp, to.rdi, to.rsi];
        }
        #[cfg(target_arch = "aarch64")]
        {
            [state.__pc, state.__sp, state.__fp, state.__lr] = [to.pc, to.sp, to.x29, to.lr];
            [state.__x[0], state.__x[1]] = [to.x0, to.x1];
        }
    }
}
pub use platform::*;
