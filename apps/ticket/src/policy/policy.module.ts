import { Controller, Get, Global, Inject, Module } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Access, Answers } from '@railseat/http';
import { loadPolicy, POLICY, type Policy, policySchema } from './policy';

@ApiTags('search')
@Controller('v1/policy')
class PolicyController {
  constructor(@Inject(POLICY) private readonly policy: Policy) {}

  @Get()
  @Access('public')
  @Answers('Show the booking rules in force', policySchema)
  show(): Policy {
    return this.policy;
  }
}

@Global()
@Module({
  controllers: [PolicyController],
  providers: [{ provide: POLICY, useFactory: () => loadPolicy() }],
  exports: [POLICY],
})
export class PolicyModule {}
