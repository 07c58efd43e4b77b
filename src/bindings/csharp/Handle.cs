using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Npc
{
    /// <summary>An object of the library's. Disposing of one that a scene or a realm has lent does nothing to it.</summary>
    public abstract class Handle : SafeHandle
    {
        private Dictionary<IntPtr, Handle> loans;

        private protected Handle(IntPtr value, bool isOwned) : base(IntPtr.Zero, isOwned) => SetHandle(value);

        public override bool IsInvalid => handle == IntPtr.Zero;

        // It keeps the lender from being collected while this is in use.
        private Handle Lender { get; set; }

        // The same object each time, since events are subscribed to on it.
        private protected T Borrow<T>(IntPtr lent, Func<IntPtr, T> wrap) where T : Handle
        {
            if (lent == IntPtr.Zero) return null;
            loans ??= new Dictionary<IntPtr, Handle>();
            if (!loans.TryGetValue(lent, out Handle known) || known.IsClosed)
            {
                loans[lent] = known = wrap(lent);
                known.Lender = this;
            }
            return (T)known;
        }
    }

    /// <summary>A call has failed, and changed nothing.</summary>
    public sealed class NpcException : Exception
    {
        internal NpcException(ErrorCode code, string message) : base(message) => Code = code;

        public ErrorCode Code { get; }
    }
}
